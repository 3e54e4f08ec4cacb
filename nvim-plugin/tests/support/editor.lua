-- A headless Neovim with the clone on its runtimepath, driven over RPC.
local expect = require("support.expect")

local Editor = {}
Editor.__index = Editor

---@param options? { goal: table?, clone: string?, path: string? } vim.g.goal, where the plugin is, and $PATH.
function Editor.open(project, file, options)
  options = options or {}
  local command = { vim.v.progpath, "--clean", "-n", "--embed", "--headless" }
  for _, line in ipairs({
    ("vim.opt.runtimepath:prepend(%q)"):format(options.clone or project.clone),
    ("vim.env.PATH = %q"):format(options.path or project.env.PATH),
    ("dofile(%q)"):format(project.clone .. "/nvim-plugin/tests/support/spy.lua"),
    "vim.o.columns, vim.o.lines, vim.g.goal = 200, 50, " .. vim.inspect(options.goal, { newline = " " }),
  }) do
    vim.list_extend(command, { "--cmd", "lua " .. line })
  end
  table.insert(command, file)
  local job = vim.fn.jobstart(command, { rpc = true, cwd = project.root, env = project.env, clear_env = true })
  local self = setmetatable({ job = job }, Editor)
  table.insert(project.editors, self)
  self:await("return vim.v.vim_did_enter == 1")
  return self
end

function Editor:lua(code, ...)
  local value = vim.rpcrequest(self.job, "nvim_exec_lua", "local spy = require('spy') " .. code, { ... })
  if value ~= vim.NIL then
    return value
  end
end

---Waits for Lua code to return something. An error in the editor ends the wait.
function Editor:await(code, ...)
  local arguments = { ... }
  return expect.eventually(code .. " " .. vim.inspect(arguments), function()
    self:verify()
    return self:lua(code, unpack(arguments))
  end)
end

function Editor:command(line)
  vim.rpcrequest(self.job, "nvim_command", line)
end

function Editor:type(keys)
  vim.rpcrequest(self.job, "nvim_input", keys)
end

---Answers the next prompt, whose text must hold `asking`, and returns it. A nil answer cancels.
function Editor:answer(asking, answer)
  local prompt = self:prompt()
  expect.contains(prompt.text, asking)
  self:lua("local prompt = spy.prompt; spy.prompt = nil; prompt.answer(...)", answer)
  return prompt
end

function Editor:prompt()
  return self:await("local p = spy.prompt; return p and { text = p.text, default = p.default, labels = p.labels }")
end

---Takes the oldest event of that name, once there is one.
function Editor:event(name)
  return self:await("return table.remove(spy.events[...] or {}, 1)", name)
end

---Takes the notices up to the first that holds the text, and returns that one.
function Editor:notice(text)
  return self:await(
    [[
    for n, notice in ipairs(spy.notices) do
      if notice:find(..., 1, true) then
        spy.notices = vim.list_slice(spy.notices, n + 1)
        return notice
      end
    end]],
    text
  )
end

---The text of the buffer whose name ends so, or "" if there is none.
function Editor:text(name)
  return self:lua(
    [[
    for _, buf in ipairs(vim.api.nvim_list_bufs()) do
      if vim.endswith(vim.api.nvim_buf_get_name(buf), "/" .. ...) then
        return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), "\n") .. "\n"
      end
    end
    return ""]],
    name
  )
end

---Waits for a buffer to hold some text, and returns all of it.
function Editor:shows(name, part)
  return expect.shows(function()
    self:verify()
    return self:text(name)
  end, part)
end

---The text of the floating windows.
function Editor:corner()
  return self:lua([[
    local lines = {}
    for _, win in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
      if vim.api.nvim_win_get_config(win).relative ~= "" then
        vim.list_extend(lines, vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(win), 0, -1, false))
      end
    end
    return table.concat(lines, "\n")]])
end

function Editor:await_corner(part)
  expect.shows(function()
    return self:corner()
  end, part)
end

function Editor:await_statusline(text)
  self:await([[return vim.api.nvim_eval_statusline("%{v:lua.require'goal'.statusline()}", {}).str == ...]], text)
end

---The messages of the current buffer's diagnostics.
function Editor:marks()
  return self:lua("return vim.iter(vim.diagnostic.get(0)):map(function(d) return d.message end):join('\\n')")
end

---Waits for the current buffer's diagnostics to be these, each as "LINE CODE".
function Editor:await_diagnostics(wanted)
  self:await(
    [[
    local got = vim.tbl_map(function(d) return d.lnum + 1 .. " " .. d.user_data.lsp.code end, vim.diagnostic.get(0))
    table.sort(got)
    return vim.deep_equal(got, ...)]],
    wanted
  )
end

---Fails on any error in the editor. One in a scheduled callback would otherwise only be printed.
function Editor:verify()
  local errors = self:lua("return vim.v.errmsg")
  local messages = self:lua("return vim.fn.execute('messages')")
  assert(errors == "", errors)
  assert(not (messages:find("stack traceback") or messages:find("LSP%[") or messages:find("deprecated")), messages)
end

function Editor:describe()
  return self:lua([[
    local shown = { messages = vim.fn.execute("messages"), notices = spy.notices, prompt = spy.prompt, buffers = {} }
    for _, buf in ipairs(vim.api.nvim_list_bufs()) do
      shown.buffers[vim.api.nvim_buf_get_name(buf)] = vim.api.nvim_buf_get_lines(buf, 0, 40, false)
    end
    shown.statusline = require("goal").statusline()
    shown.diagnostics = vim.tbl_map(function(d) return d.lnum + 1 .. " " .. d.user_data.lsp.code end, vim.diagnostic.get())
    return vim.inspect(shown)]])
end

---Quits as a user would, and waits for the server to end too.
function Editor:quit(project)
  local server = self:lua("return vim.api.nvim_get_proc_children(vim.fn.getpid())[1]")
  table.remove(project.editors, vim.fn.index(vim.tbl_map(tostring, project.editors), tostring(self)) + 1)
  vim.rpcnotify(self.job, "nvim_command", "quitall!")
  expect.eventually("the server to end", function()
    return not vim.uv.kill(server, 0)
  end)
end

function Editor:close()
  vim.fn.jobstop(self.job)
  vim.fn.jobwait({ self.job })
end

return Editor
