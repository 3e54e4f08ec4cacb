-- :Goal and its subcommands.
local batch = require("goal.batch")
local message = require("goal.message")
local project = require("goal.project")
local scratch = require("goal.scratch")
local server = require("goal.server")

local M = {}

---@class goal.Call
---@field buf integer
---@field text string All that follows the subcommand.
---@field words string[] The arguments that are not numbers.
---@field numbers integer[]
---@field lines? goal.Lines
---@field bang boolean

---@class goal.Subcommand
---@field run fun(call: goal.Call)
---@field usage? string Its arguments. Without it there are none.
---@field words? integer How many arguments may be words.
---@field numbers? integer How many arguments may be numbers.
---@field complete? fun(buf: integer): string[]

local any = math.huge

---@param call goal.Call
---@return table
local function candidate(call)
  return not call.numbers[1] and require("goal.preview").current()
    or { run = call.numbers[1], iteration = call.numbers[2] }
end

---@param buf integer
---@return string[]
local function objective_names(buf)
  local status = require("goal.standing").of(buf)
  return vim.tbl_map(function(objective)
    return objective.name
  end, status and status.objectives or {})
end

---Runs objectives. A range becomes the personal objective's lines; a team objective is never narrowed.
---@param command "goal.run"|"goal.resume"
---@return goal.Subcommand
local function starting(command)
  return {
    usage = "[OBJECTIVE…] [ATTEMPTS]",
    words = any,
    numbers = 1,
    complete = objective_names,
    run = function(call)
      local argument =
        { pursue = call.words[1] and call.words, budget = call.numbers[1] and { iterations = call.numbers[1] } }
      if not call.lines then
        return server.execute(call.buf, command, argument)
      end
      require("goal.objective").narrow(call.buf, call.lines, call.words, function()
        argument.pursue = { "personal" }
        server.execute(call.buf, command, argument)
      end)
    end,
  }
end

---Acts on the attempt that is named or shown, or else on what is ready to review: the file's, or a batch.
---@param on_attempt fun(buf: integer, candidate: table)
---@param on_batch? fun(buf: integer, batch: goal.Batch)
---@return fun(call: goal.Call)
local function reviewing(on_attempt, on_batch)
  return function(call)
    local chosen = candidate(call)
    if chosen.run or not on_batch then
      return on_attempt(call.buf, chosen)
    end
    project.review(call.buf, on_batch, function()
      on_attempt(call.buf, chosen)
    end)
  end
end

---@param command "goal.apply"|"goal.restore"
---@param on_batch? fun(buf: integer, batch: goal.Batch)
---@return goal.Subcommand
local function delivering(command, on_batch)
  return {
    usage = "[RUN [ATTEMPT]]",
    numbers = 2,
    run = reviewing(function(buf, chosen)
      require("goal.preview").deliver(buf, command, chosen)
    end, on_batch),
  }
end

---@type table<string, goal.Subcommand>
local subcommands = {
  run = starting("goal.run"),
  resume = starting("goal.resume"),
  apply = delivering("goal.apply", batch.apply),
  restore = delivering("goal.restore"),
  set = {
    words = any,
    numbers = any,
    run = function(call)
      local statement = call.text ~= "" and call.text or nil
      require("goal.objective").prompt(call.buf, { statement = statement, lines = call.lines, run = not call.bang })
    end,
  },
  widen = {
    usage = "[GLOB…]",
    words = any,
    run = function(call)
      server.execute(call.buf, "goal.status", nil, function(status)
        local edit = call.words[1] and call.words or vim.tbl_get(status, "last_run", "needs") or {}
        if #edit == 0 then
          return message.refuse("the last run asked for no other file: name some, as in :Goal widen src/**")
        end
        server.execute(call.buf, "goal.resume", { edit = edit })
      end)
    end,
  },
  stop = {
    run = function(call)
      project.stop(call.buf)
    end,
  },
  note = {
    words = any,
    numbers = any,
    run = function(call)
      local function note(text)
        if text ~= "" then
          server.execute(call.buf, "goal.note", { text = text }, function()
            message.say("Noted for the next attempt.")
          end)
        end
      end
      if call.text ~= "" then
        return note(call.text)
      end
      require("goal.objective").ask({ prompt = "Note for the run: " }, note)
    end,
  },
  check = {
    usage = "[OBJECTIVE…]",
    words = any,
    complete = project.names,
    run = function(call)
      project.check(call.buf, call.words)
    end,
  },
  fix = {
    usage = "[OBJECTIVE…] [FILES]",
    words = any,
    numbers = 1,
    complete = project.names,
    run = function(call)
      project.fix(call.buf, { pursue = call.words[1] and call.words, limit = call.numbers[1], retry = call.bang })
    end,
  },
  evaluate = {
    run = function(call)
      server.execute(call.buf, "goal.evaluate")
    end,
  },
  status = {
    run = function(call)
      require("goal.panel").status(call.buf)
    end,
  },
  history = {
    run = function(call)
      require("goal.panel").history(call.buf)
    end,
  },
  preview = {
    usage = "[RUN [ATTEMPT]]",
    numbers = 2,
    run = reviewing(require("goal.preview").open, batch.open),
  },
  discard = { run = reviewing(require("goal.preview").discard, batch.discard) },
  report = {
    usage = "[RUN] [html|markdown|text]",
    words = 1,
    numbers = 1,
    complete = function()
      return require("goal.report").formats
    end,
    run = function(call)
      require("goal.report").open(call.buf, candidate(call).run or vim.b.goal_batch, call.words[1])
    end,
  },
  share = {
    words = any,
    numbers = any,
    run = function(call)
      local name, globs = call.text:match("^(%S*)%s*(.*)$")
      require("goal.share").prompt(call.buf, name, globs ~= "" and vim.split(globs, "%s+") or nil)
    end,
  },
  approve = {
    run = function(call)
      require("goal.approval").ask_for_all(call.buf)
    end,
  },
  clear = {
    run = function(call)
      server.execute(call.buf, "goal.clear", nil, function()
        message.say("Cleared.")
      end)
    end,
  },
  model = {
    run = function()
      require("goal.model").set_up()
    end,
  },
  restart = {
    run = function()
      require("goal.client").restart()
    end,
  },
}

---Earlier names, which work but are not offered.
local aliases = { trust = "approve" }

---@param invocation vim.api.keyset.create_user_command.command_args
function M.invoke(invocation)
  local name, text = invocation.args:match("^%s*(%S*)%s*(.-)%s*$")
  ---@type goal.Call
  local call = { buf = scratch.source(), text = text, words = {}, numbers = {}, bang = invocation.bang }
  if invocation.range > 0 and call.buf == vim.api.nvim_get_current_buf() then
    call.lines = { start = invocation.line1, ["end"] = invocation.line2 }
  end
  for word in text:gmatch("%S+") do
    local number = tonumber(word:match("^%d+$"))
    table.insert(number and call.numbers or call.words, number or word)
  end

  require("goal.progress").dismiss()
  local subcommand = subcommands[aliases[name] or name]
  if name == "" then
    require("goal.actions").menu(call.buf, call.lines)
  elseif not subcommand then
    message.refuse(("there is no subcommand %q: see :help :Goal"):format(name))
  elseif #call.words > (subcommand.words or 0) or #call.numbers > (subcommand.numbers or 0) then
    message.refuse(vim.trim(("usage is :Goal %s %s"):format(name, subcommand.usage or "")))
  else
    subcommand.run(call)
  end
end

---@param lead string The word at the cursor.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name = line:match("Go%a*!?%s+(%S+)%s")
  local choices = {}
  if not name then
    choices = vim.tbl_keys(subcommands)
    table.sort(choices)
  elseif subcommands[name] and subcommands[name].complete then
    choices = subcommands[name].complete(scratch.source())
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
