local Editor = require("support.editor")
local Terminal = require("support.terminal")
local expect = require("support.expect")

local tests = {}

---Installs the scripted Claude Code in one of its states, and gives it a task.
local function install(project, state)
  local program = project:write("../bin/claude", project.read_file(project.clone .. "/scripts/scripted-claude.sh"))
  vim.fn.setfperm(program, "rwxr-xr-x")
  project.env.PATH = vim.fs.dirname(program) .. ":" .. project.env.PATH
  project.env.OPENAI_BASE_URL, project.env.GOAL_MODEL = nil, nil
  project:write("../.claude/state", state)
  project:write("task.txt", "start\n")
  return program
end

local function start_task(editor)
  editor:lua([[
    local argument = { criteria = { { run = "grep -q done task.txt" } }, run = true }
    require("goal.server").execute(vim.api.nvim_get_current_buf(), "goal.set", argument)]])
end

local function choose_endpoint(editor, project, variable)
  editor:command("Goal model")
  editor:answer("Set up model", "Another OpenAI-compatible server")
  editor:answer("address", "http://" .. project.model.address .. "/v1")
  editor:answer("Variable that holds the key", variable)
end

tests["one that is chosen with no file open works in the next session, and its activity stays text"] = function(project)
  install(project, "held")
  local first = Editor.open(project, nil)
  first:command("Goal model")
  local offered = first:answer("Set up model", "Claude Code").labels
  expect.contains(offered[1], "uses its own login")
  expect.contains(offered[2], "OpenAI")
  first:notice("Claude Code answered")

  local editor = Editor.open(project, "task.txt", { goal = { settings = { agent_command = "false" } } })
  start_task(editor)
  editor:await_corner("echo $(zap) %{6*7}")
  expect.contains(editor:corner(), "task.txt")
  for _, source in ipairs({ "require('goal').statusline()", "vim.lsp.status()" }) do
    expect.contains(editor:lua("return vim.api.nvim_eval_statusline(" .. source .. ", {}).str"), "٪{6*7}")
  end
  project:write("../.claude/state", "")
  expect.equal(editor:event("GoalFinished").applied, true)
  expect.equal(editor:text("task.txt"), "done\n")
end

tests["an endpoint turns it off, once the run has ended"] = function(project)
  install(project, "held")
  project.env.MY_KEY = "a key"
  local editor = Editor.open(project, "task.txt", { goal = { settings = { agent = "claude" } } })
  start_task(editor)
  editor:await_corner("echo")
  choose_endpoint(editor, project, "sk-pasted-in-place-of-a-name")
  expect.equal(editor:notice("no variable of that name"):find("pasted"), nil)
  choose_endpoint(editor, project, "MY_KEY")
  editor:answer("Model", "mine")
  editor:notice("when the run ends")
  project:write("../.claude/state", "")
  expect.equal(editor:event("GoalFinished").applied, true)

  editor:command("undo")
  start_task(editor)
  expect.equal(project.model:write("done\n").model, "mine")
  editor:event("GoalFinished")

  editor:command("Goal model")
  editor:answer("Set up model", "Forget")
  editor:notice("Your own settings")
  expect.equal(editor:lua("return require('goal.config').settings()"), { agent = "claude" })
end

tests["one that is logged out, out of quota, hung or missing says so, with the way on"] = function(project)
  local program = install(project, "logged_out")
  local editor = Editor.open(project, "task.txt", { goal = { settings = { agent = "claude" } } })
  editor:lua("vim.o.columns = 400")
  local function fails(problem, words, steps)
    start_task(editor)
    expect.equal(editor:event("GoalFinished").report.problem, problem)
    expect.equal(editor:notice(words):match("  (:Goal.*)$"), steps)
  end
  fails("logged_out", "Not logged in", ":Goal model or :Goal resume")
  project:write("../.claude/state", "out_of_quota")
  fails("out_of_quota", "exceed your account's rate limit", ":Goal model or :Goal resume")
  project:write("../.claude/state", "hung")
  editor:lua("require('goal').setup({ settings = { agent = 'claude', request_timeout = '100ms' } })")
  fails("timeout", "Claude Code was silent", ":Goal resume or :Goal model")
  os.remove(program)
  fails("no_agent", "Claude Code is not installed", ":Goal model")
end

tests["one that is logged out is not saved until it answers, on 80 columns"] = function(project)
  install(project, "logged_out")
  local load = ("lua vim.opt.runtimepath:prepend(%q)"):format(project.clone)
  local terminal = Terminal.open(project, { vim.v.progpath, "--clean", "-n", "--cmd", load, "task.txt" })
  terminal:shows("start")
  terminal:type(":Goal model\r")
  terminal:shows("1: Claude Code")
  terminal:type("1\r")
  expect.contains(terminal:shows("1: Try again"), "Not logged in")
  expect.equal(vim.uv.fs_stat(project.home .. "/.local/share/nvim/goal"), nil)
  project:write("../.claude/state", "")
  terminal:type("1\r")
  terminal:shows("Claude Code answered")
end

tests["a damaged choice starts no server"] = function(project)
  local file = project:write("../.local/share/nvim/goal/model.json", '{"agent": "cla')
  Editor.open(project, "factorial.py"):notice(file .. " is damaged")
end

return tests
