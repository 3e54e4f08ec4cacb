local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

tests["a run asks for trust, shows the commands and then goes on"] = function(project)
  project:add_team_objective()
  local editor = Editor.open(project, "factorial.py")
  editor:await_diagnostics({ "1 team/documented" })
  editor:command("Goal run team 1")
  editor:shows("trust", '$ grep -q "return 1" "$GOAL_FILE"')
  editor:answer("Trust the repository", "Cancel")
  expect.equal(editor:text("trust"), "")

  editor:command("Goal run team 1")
  editor:answer("Trust the repository", "Trust")
  project.model:write(project.mended)
  local finished = editor:event("GoalFinished")
  expect.equal({ finished.report.run, finished.report.outcome, finished.offered }, { 1, "exhausted", true })
  editor:command("Goal trust")
  editor:notice("need no approval")
end

tests["only the commands that were shown are approved"] = function(project)
  project:add_team_objective()
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal trust")
  editor:prompt()
  project:write(".goals/late.yaml", 'criteria: [{run: "true\\necho second line"}]\n')
  editor:answer("this command", "Trust")
  editor:notice("Approved")

  editor:command("Goal evaluate")
  editor:shows("trust", "  $ true\n  > echo second line\n")
  editor:answer("this command", "Trust")
  editor:notice("1 of 3 met")
  editor:await_diagnostics({ "1 team/base", "1 team/documented" })
end

tests["commands that overflow their window can be read before the question"] = function(project)
  project:write(".goals/long.yaml", ('criteria: [{run: "%secho last"}]\n'):format(("true\\n"):rep(60)))
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal evaluate")
  editor:notice("press <CR> to decide")
  expect.equal(editor:lua("return spy.prompt == nil"), true)
  editor:type("G<CR>")
  editor:answer("this command", "Trust")
  editor:notice("1 of 1 met")
end

tests["share and clear"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal! set factorial(0) is 1")
  editor:answer("Test command", "true")
  editor:notice("Objective set")
  editor:await_statusline("Goal not evaluated")
  editor:command("Goal clear")
  editor:await_statusline("")

  editor:command("Goal! set 0! is 1")
  editor:answer("Test command", "true")
  editor:notice("Objective set")
  editor:command("Goal share")
  editor:answer("Name", "maths")
  editor:notice("Wrote .goals/maths.yaml")
  expect.contains(project:read(".goals/maths.yaml"), "0! is 1")
end

return tests
