local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

local function await_attached(editor)
  return editor:await(
    "local client = vim.lsp.get_clients({ name = 'goal', bufnr = 0 })[1]; return client and client.id"
  )
end

local function health(editor)
  editor:command("checkhealth goal")
  return editor:await("local text = vim.fn.join(vim.fn.getline(1, '$'), '\\n'); return text:find('Plugin') and text")
end

tests["it attaches to real files alone, with no setup and no noise"] = function(project)
  project:write("LICENSE", "No file type.\n")
  project:write("huge.log", ("x"):rep(2 ^ 20 + 1))
  project:write("image.bin", "\137PNG\0\255\254\n")
  local editor = Editor.open(project, "factorial.py")
  local client = await_attached(editor)
  for _, line in ipairs({ "edit image.bin", "edit LICENSE", "edit new.txt", "enew | write named.txt", "edit!" }) do
    editor:command(line)
    expect.equal(await_attached(editor), client)
    expect.equal(editor:lua("return vim.fn.maparg('K', 'n')"), "")
  end
  expect.equal(editor:lua("return spy.notices"), {})

  for line, reason in pairs({ ["edit huge.log"] = "1 MiB", enew = "not a file", ["help goal"] = "not a file" }) do
    editor:command(line)
    editor:command("Goal status")
    editor:notice(reason)
    expect.equal(editor:lua("return #vim.lsp.get_clients({ bufnr = 0, _uninitialized = true })"), 0)
  end
end

tests["completion and usage"] = function(project)
  project:add_team_objective()
  local editor = Editor.open(project, "factorial.py")
  local function completions(line)
    return editor:lua("return vim.fn.getcompletion(..., 'cmdline')", line)
  end
  editor:await("return require('goal').statusline() ~= ''")
  expect.equal(completions("Goal s"), { "set", "share", "status", "stop" })
  expect.equal(completions("1,2Goal! se"), { "set" })
  expect.equal(completions("Goal run "), { "team" })
  expect.equal(completions("Goal report 3 m"), { "markdown" })
  expect.equal(completions("Goal note "), {})
  for _, name in ipairs(completions("Goal ")) do
    expect.equal(editor:lua("return vim.fn.getcompletion(..., 'help')[1]", ":Goal-" .. name), ":Goal-" .. name)
  end

  editor:command("Goal frobnicate")
  editor:notice('no subcommand "frobnicate"')
  editor:command("Goal apply latest")
  editor:notice("usage is :Goal apply [RUN [ATTEMPT]]")
end

tests["the committed help tags are current"] = function(project)
  local doc = project.clone .. "/nvim-plugin/doc/"
  vim.cmd.helptags(
    vim.fn.fnameescape(vim.fs.dirname(project:write("doc/goal.txt", project.read_file(doc .. "goal.txt"))))
  )
  expect.equal(project.read_file(doc .. "tags"), project:read("doc/tags"))
end

tests["settings reach the server and the health check"] = function(project)
  local editor = Editor.open(project, "factorial.py", { goal = { settings = { model = "mine" }, progress = false } })
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", "")
  expect.equal(project.model:asked().model, "mine")
  editor:await("return require('goal').statusline():find('generating')")
  expect.equal(editor:corner(), "")
  editor:command("Goal stop")
  editor:event("GoalFinished")

  local page = health(editor)
  expect.contains(page, "server: " .. project.clone .. "/bin/goal-lsp")
  expect.contains(page, "is serving " .. project.root)
  expect.contains(page:match("goal%-lsp doctor.*"), "mine")
  expect.equal(page:match("ERROR[^\n]*"), nil)
end

tests["a bad option gets one line, and setup() mends it"] = function(project)
  for reason, options in pairs({
    ["vim.g.goal.model is not an option"] = { model = "x" },
    ["vim.g.goal.progress must be a boolean"] = { progress = 1 },
    ["which is not a program"] = { binary = "/no/such/goal-lsp" },
    ["modle"] = { settings = { modle = "x" } },
  }) do
    local editor = Editor.open(project, "factorial.py", { goal = options })
    editor:notice(reason)
    expect.contains(health(editor), reason)
    editor:command("bwipeout")
    editor:lua("require('goal').setup()")
    await_attached(editor)
  end
end

tests["with no build in the clone it uses PATH"] = function(project)
  local clone = project.home .. "/clone"
  vim.fn.mkdir(clone)
  vim.system({ "cp", "-R", project.clone .. "/plugin", project.clone .. "/nvim-plugin", clone }):wait()
  local editor = Editor.open(project, "factorial.py", { clone = clone, path = "/nowhere" })
  editor:notice("run `make build` in " .. clone)
  editor:lua("vim.env.PATH = ...", project.clone .. "/bin:" .. vim.env.PATH)
  editor:command("Goal status")
  editor:shows("status", "has no objective")
end

tests["a server that dies takes its progress with it, and the next command starts another"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", "")
  project.model:asked()
  editor:await_corner("generating")
  editor:lua("vim.uv.kill(vim.api.nvim_get_proc_children(vim.fn.getpid())[1], 'sigkill')")
  editor:await_statusline("")
  expect.equal(editor:corner(), "")
  editor:command("Goal history")
  editor:shows("history", "Run 1 interrupted")

  editor:command("quit")
  local before = await_attached(editor)
  editor:command("Goal restart")
  editor:await("local client = vim.lsp.get_clients({ bufnr = 0 })[1]; return client and client.id ~= ...", before)
end

tests["an error in a scheduled callback fails a test"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:lua("vim.schedule(function() error('on purpose') end)")
  expect.contains(select(2, pcall(editor.await, editor, "return false")), "on purpose")
  editor:command("messages clear | let v:errmsg = ''")
end

return tests
