local Terminal = require("support.terminal")
local expect = require("support.expect")

local tests = {}

tests["Neovim's own prompts, on 80 columns, never stop the typing"] = function(project)
  project:add_team_objective()
  local load = ("lua vim.g.loaded_python3_provider = 0 vim.opt.runtimepath:prepend(%q)"):format(project.clone)
  local terminal = Terminal.open(project, { vim.v.progpath, "--clean", "-n", "--cmd", load, "factorial.py" })
  terminal:shows("■")
  terminal:type(":Goal run 1\r")
  expect.contains(terminal:shows("1: Approve"), '$ grep -q "return 1" "$GOAL_FILE"')
  terminal:type("1\r")
  project.model:asked()
  terminal:type("ggO# before")
  terminal:shows("# before")
  terminal:shows("1/1 generating")
  project.model:write(project.mended)
  terminal:shows("Not met")
  terminal:verify()
  terminal:type(" and after" .. vim.keycode("<C-\\><C-n>"))
  terminal:shows("# before and after")
  terminal:type(":Goal preview\r")
  terminal:shows("a apply")
  terminal:type("a")
  expect.contains(terminal:shows("Applied."), "return 1")
end

tests["Helix, set up as the docs say, meets a goal: comment"] = function(project)
  local docs = project.read_file(project.clone .. "/docs/editors.md")
  local comment = docs:match("```python\n(.-)```")
  project:write("../.config/helix/languages.toml", docs:match("```toml\n(.-)```"))
  project:write("factorial.py", comment .. project.broken)
  -- Its diagnostic shows that the server is up.
  project:write(".goals/team.yaml", "criteria: [{forbid: 'return 0'}]\n")
  project.env.PATH = project.clone .. "/bin:" .. project.env.PATH
  local terminal = Terminal.open(project, { "hx", "--", "factorial.py" })
  terminal:shows("●")
  terminal:type(" a")
  terminal:shows("Fix with model: “factorial")
  terminal:type("\r")
  project.model:write(comment .. project.mended)
  terminal:shows("Met, and ready to review")
  terminal:type(" a")
  terminal:shows("Apply the met version")
  terminal:type("\t\r")
  terminal:shows("return 1")
  terminal:type(":write\r")
  terminal:shows("written")
  expect.equal(project:read("factorial.py"), comment .. project.mended)
end

return tests
