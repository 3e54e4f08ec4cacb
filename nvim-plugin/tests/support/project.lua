-- One test's world: a git repository, a home folder, a model, and the editors that were opened on them.
local Model = require("support.model")

local Project = {}
Project.__index = Project

Project.clone = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h")

Project.broken = "def factorial(n):\n    if n == 0:\n        return 0\n    return n * factorial(n - 1)\n"
Project.mended = Project.broken:gsub("return 0", "return 1")
Project.check = 'grep -q "return 1" "$GOAL_FILE"'

function Project.read_file(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

function Project.new()
  local home = vim.fn.tempname()
  vim.fn.mkdir(home, "p")
  home = vim.uv.fs_realpath(home)
  local self = setmetatable({ home = home, root = home .. "/a project", model = Model.start(), editors = {} }, Project)
  self.env = {
    HOME = home,
    PATH = vim.env.PATH,
    LANG = "C.UTF-8",
    OPENAI_BASE_URL = "http://" .. self.model.address .. "/v1",
    OLLAMA_HOST = self.model.address,
    GOAL_MODEL = "scripted",
  }
  self:write("factorial.py", self.broken)
  self:write("test_factorial.py", self.read_file(self.clone .. "/examples/factorial/test_factorial.py"))
  local git = vim.system({ "git", "init", "-q", self.root }, { env = self.env, clear_env = true }):wait()
  assert(git.code == 0, git.stderr)
  return self
end

function Project:write(name, text)
  local path = vim.fs.normalize(self.root .. "/" .. name)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
  return path
end

function Project:read(name)
  return self.read_file(self.root .. "/" .. name)
end

---Adds a team objective with two criteria, so that a candidate can be better and still not met.
function Project:add_team_objective()
  self:write(
    ".goals/team.yaml",
    [[
files: factorial.py
criteria:
  - {id: base, run: 'grep -q "return 1" "$GOAL_FILE"'}
  - {id: documented, match: '"""'}
]]
  )
end

function Project:verify()
  for _, editor in ipairs(self.editors) do
    editor:verify()
  end
end

function Project:describe()
  return table.concat(
    vim.tbl_map(function(editor)
      return select(2, pcall(editor.describe, editor))
    end, self.editors),
    "\n"
  )
end

function Project:close()
  for _, editor in ipairs(self.editors) do
    editor:close()
  end
  self.model:close()
end

return Project
