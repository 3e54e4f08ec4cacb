local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

tests["a run asks for approval, shows the commands and then goes on"] = function(project)
  project:add_team_objective()
  local editor = Editor.open(project, "factorial.py")
  editor:await_diagnostics({ "1 team/documented" })
  editor:command("Goal run team 1")
  editor:shows("approval", '$ grep -q "return 1" "$GOAL_FILE"')
  editor:answer("Approve 1 command of a project (team)?", "Cancel")
  expect.equal(editor:text("approval"), "")

  editor:command("Goal run team 1")
  editor:answer("Approve 1 command of a project (team)?", "Approve")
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
  editor:answer("1 command", "Approve")
  editor:notice("Approved")

  editor:command("Goal evaluate")
  editor:shows("approval", "  $ true\n  > echo second line\n")
  editor:answer("1 command", "Approve")
  editor:notice("1 of 3 met")
  editor:await_diagnostics({ "1 team/base", "1 team/documented" })
end

tests["three objectives get one approval, which names them and the repository"] = function(project)
  for name, file in pairs({ one = "factorial.py", two = "test_factorial.py", three = "*.py" }) do
    project:write(".goals/" .. name .. ".yaml", ("files: '%s'\ncriteria: [{run: echo %s}]\n"):format(file, name))
  end
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal evaluate")
  expect.contains(editor:shows("approval", "two (.goals/two.yaml)\n  $ echo two"), "a project")
  editor:answer("Approve 3 commands of a project (one, three, two)?", "Approve")
  editor:event("GoalEvaluated")
  editor:command("edit test_factorial.py")
  editor:command("Goal approve")
  editor:notice("need no approval")
end

tests["commands that overflow their window can be read before the question"] = function(project)
  project:write(".goals/long.yaml", ('criteria: [{run: "%secho last"}]\n'):format(("true\\n"):rep(60)))
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal evaluate")
  editor:notice("press <CR> to decide")
  expect.equal(editor:lua("return spy.prompt == nil"), true)
  editor:type("G<CR>")
  editor:answer("1 command", "Approve")
  expect.equal(editor:event("GoalEvaluated").criteria[1].verdict, "met")
end

tests["share and clear"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal! set factorial(0) is 1")
  editor:answer("Test command", "true")
  editor:notice("Objective set")
  editor:await_statusline("Goal not checked yet")
  editor:command("Goal clear")
  editor:await_statusline("")

  editor:command("Goal! set 0! is 1")
  editor:answer("Test command", "true")
  editor:notice("Objective set")
  editor:command("Goal share")
  editor:answer("Name", "my maths")
  expect.equal(editor:answer("letters", "maths.yaml").default, "my maths")
  local offered = editor:answer("Which files should .goals/maths.yaml cover?", "Other files").labels
  expect.contains(offered[1], "factorial.py) · 1 file")
  expect.contains(offered[#offered - 1], "*.py) · 2 files")
  editor:answer("Files", "*.rs")
  expect.equal(editor:answer("*.rs", "*.py").default, "*.rs")
  editor:answer("Which files", "*.py · 2 files")
  editor:notice("Wrote .goals/maths.yaml")
  expect.contains(project:read(".goals/maths.yaml"), "0! is 1")
  expect.contains(project:read(".goals/maths.yaml"), "*.py")
end

tests["share with a name and files asks nothing, and keeps the verdicts"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal! set 0! is 1")
  editor:answer("Test command", "true")
  editor:notice("Objective set")
  editor:command("Goal check")
  editor:event("GoalEvaluated")
  editor:command("Goal share maths *.py")
  editor:notice("Wrote .goals/maths.yaml")
  editor:command("Goal status")
  editor:shows("status", "✓ `true` passes")
end

return tests
