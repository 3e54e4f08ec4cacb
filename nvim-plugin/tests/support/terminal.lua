-- A program in a real terminal: tmux, on a socket of its own.
local expect = require("support.expect")

local Terminal = {}
Terminal.__index = Terminal

function Terminal.open(project, command)
  local self = setmetatable({ project = project }, Terminal)
  local config = project:write("../tmux.conf", "set -s escape-time 0\nset -g status off\n")
  self:tmux("-f", config, "new-session", "-d", "-x", "80", "-y", "24", "-c", project.root, unpack(command))
  table.insert(project.editors, self)
  return self
end

function Terminal:tmux(...)
  -- The socket's path is relative, since a temporary folder's may be too long for one.
  local options = { cwd = self.project.home, env = self.project.env, clear_env = true, text = true }
  local result = vim.system({ "tmux", "-u", "-S", "tmux.sock", ... }, options):wait()
  assert(result.code == 0, result.stderr)
  return result.stdout
end

function Terminal:type(text)
  self:tmux("send-keys", "-l", text)
end

function Terminal:describe()
  return self:tmux("capture-pane", "-p")
end

---Waits for the screen to hold some text, and returns the screen.
function Terminal:shows(part)
  return expect.shows(function()
    return self:describe()
  end, part)
end

function Terminal:verify()
  local screen = self:describe()
  assert(not screen:find("Press ENTER") and not screen:find("stack traceback"), screen)
end

function Terminal:close()
  pcall(self.tmux, self, "kill-server")
end

return Terminal
