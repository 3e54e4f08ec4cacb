-- The server's code actions and lenses, whether chosen in Neovim's menu or in the plugin's.
local message = require("goal.message")
local server = require("goal.server")

local M = {}

---Opens a file in the window of the buffer that led to it, never in a panel.
---@param buf integer
---@param target { uri: string, line: integer? }
function M.open_file(buf, target)
  vim.api.nvim_set_current_win(require("goal.scratch").window_on(buf))
  local start = { line = math.max(target.line or 1, 1) - 1, character = 0 }
  vim.lsp.util.show_document({ uri = target.uri, range = { start = start, ["end"] = start } }, "utf-16")
end

---What the plugin adds to a command. The rest go to the server as they are.
---@type table<string, fun(buf: integer, argument: table)>
local views = {
  ["goal.prompt"] = function(buf, argument)
    require("goal.objective").prompt(buf, { lines = argument.lines, run = true })
  end,
  ["goal.trust"] = function(buf)
    require("goal.approval").ask_for_all(buf)
  end,
  ["goal.open"] = M.open_file,
  ["goal.preview"] = function(buf, argument)
    require("goal.preview").open(buf, argument)
  end,
  ["goal.previewWorkspace"] = function(buf, argument)
    require("goal.batch").open(buf, argument)
  end,
  ["goal.fixWorkspace"] = function(buf, argument)
    require("goal.project").fix(buf, argument)
  end,
  ["goal.status"] = function(buf)
    require("goal.panel").status(buf)
  end,
}

---@param command lsp.Command
---@param context { bufnr: integer }
local function perform(command, context)
  local argument = assert(command.arguments)[1] --[[@as table]]
  if views[command.command] then
    views[command.command](context.bufnr, argument)
  else
    server.execute(context.bufnr, command.command, argument)
  end
end

---The client's `commands`. It takes every one of ours, so that any refusal can raise the approval prompt.
---@type table<string, fun(command: lsp.Command, context: table)>
M.commands = setmetatable({}, {
  __index = function(_, name)
    return vim.startswith(name, "goal.") and perform or nil
  end,
})

---@param buf integer
---@param lines? goal.Lines
---@return lsp.CodeActionParams
local function place(buf, lines)
  local line = buf == vim.api.nvim_get_current_buf() and vim.fn.line(".") or 1
  local diagnostics = vim.tbl_map(function(diagnostic)
    return vim.tbl_get(diagnostic, "user_data", "lsp")
  end, vim.diagnostic.get(buf, { lnum = line - 1 }))
  return {
    textDocument = { uri = vim.uri_from_bufnr(buf) },
    range = {
      start = { line = (lines and lines.start or line) - 1, character = 0 },
      ["end"] = { line = lines and lines["end"] or line - 1, character = 0 },
    },
    context = { diagnostics = vim.tbl_values(diagnostics), triggerKind = 1 },
  }
end

---Makes a choice keep to the range. An objective that exists has its own lines, so a run of it is left out.
---@param command lsp.Command
---@param buf integer
---@param lines? goal.Lines
---@return lsp.Command?
local function within(command, buf, lines)
  local argument = assert(command.arguments)[1] --[[@as table]]
  if not lines or argument.uri ~= vim.uri_from_bufnr(buf) then
    return command
  elseif command.command == "goal.set" or command.command == "goal.prompt" then
    argument.lines = lines
  end
  return command.command ~= "goal.run" and command.command ~= "goal.resume" and command or nil
end

---@param buf integer
---@param lines? goal.Lines
---@param adapt fun(command: lsp.Command): lsp.Command?
local function choose(buf, lines, adapt)
  require("goal.client").with(buf, function(client)
    client:request("textDocument/codeAction", place(buf, lines), function(err, actions)
      local commands = vim
        .iter(type(actions) == "table" and actions or {})
        :map(function(action)
          return within(action.command, buf, lines)
        end)
        :map(adapt)
        :totable()
      if #commands == 0 then
        return message.refuse(err and err.message or "nothing can be done here: :Goal status may say why")
      end
      local function title(command)
        return (command.title:gsub("^Goal: ", ""))
      end
      vim.ui.select(commands, { prompt = "Goal:", kind = "goal", format_item = title }, function(command)
        vim.cmd.redraw()
        if command then
          perform(command, { bufnr = buf })
        end
      end)
    end, buf)
  end)
end

---Offers all that makes sense now, without other servers' actions.
---@param buf integer
---@param lines? goal.Lines
function M.menu(buf, lines)
  choose(buf, lines, function(command)
    return command
  end)
end

---Offers the ready-made objectives that suit the file.
---@param buf integer
---@param lines? goal.Lines
---@param run boolean
function M.presets(buf, lines, run)
  choose(buf, lines, function(command)
    if command.command ~= "goal.set" then
      return nil
    end
    command.arguments[1].run = run
    return command
  end)
end

return M
