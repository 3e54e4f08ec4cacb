-- The prompts that make a personal objective.
local message = require("goal.message")
local server = require("goal.server")

local M = {}

---@class goal.Draft
---@field statement? string Given, it also skips the question of further criteria.
---@field lines? goal.Lines
---@field run boolean

---Cancelling any prompt drops the whole objective.
---@param options { prompt: string, default: string?, completion: string? }
---@param answered fun(text: string)
function M.ask(options, answered)
  vim.ui.input(options, function(text)
    vim.cmd.redraw() -- The next message would otherwise stack up under the prompt.
    if text then
      answered(vim.trim(text))
    end
  end)
end

---@param criteria table[]
---@param done fun()
local function ask_criteria(criteria, done)
  M.ask({ prompt = "Further criterion (empty to go on): " }, function(text)
    if text == "" then
      return done()
    end
    criteria[#criteria + 1] = { judge = text }
    ask_criteria(criteria, done)
  end)
end

---@param buf integer
---@param draft goal.Draft
---@param suggested string
local function complete(buf, draft, suggested)
  local criteria = {}

  local function finish()
    M.ask(
      { prompt = "Test command (empty for none): ", default = suggested, completion = "shellcmdline" },
      function(command)
        if command ~= "" then
          criteria[#criteria + 1] = { id = "tests", run = command }
        end
        local argument =
          { objective = draft.statement, criteria = criteria[1] and criteria, lines = draft.lines, run = draft.run }
        server.execute(buf, "goal.set", argument, function()
          if not draft.run then
            message.say("Objective set.", nil, ":Goal run")
          end
        end)
      end
    )
  end

  if draft.statement then
    return finish()
  end
  M.ask({ prompt = "Objective (empty for a preset): " }, function(statement)
    if statement == "" then
      return require("goal.actions").presets(buf, draft.lines, draft.run)
    end
    draft.statement = statement
    ask_criteria(criteria, finish)
  end)
end

---Refuses while a run is working on the file.
---@param status goal.Status
---@return boolean
local function refused_as_busy(status)
  local busy = status.last_run ~= nil and status.last_run.outcome == "running"
  if busy then
    message.refuse("a run is working on this file: :Goal note steers it, and :Goal stop ends it")
  end
  return busy
end

---Limits the personal objective to some lines, for a run of the named objectives.
---@param buf integer
---@param lines goal.Lines
---@param names string[]
---@param done fun()
function M.narrow(buf, lines, names, done)
  ---@param status goal.Status
  server.execute(buf, "goal.status", nil, function(status)
    local has_personal = status.objectives[1] and status.objectives[1].name == "personal"
    if not has_personal or names[1] and not vim.deep_equal(names, { "personal" }) then
      message.refuse("a range can limit only your own objective: use :[range]Goal set")
    elseif not refused_as_busy(status) then
      server.execute(buf, "goal.update", { lines = lines }, done)
    end
  end)
end

---Asks for what the draft lacks, and sets the objective.
---@param buf integer
---@param draft goal.Draft
function M.prompt(buf, draft)
  ---@param status goal.Status
  server.execute(buf, "goal.status", nil, function(status)
    if not (draft.run and refused_as_busy(status)) then
      complete(buf, draft, status.suggested_command)
    end
  end)
end

return M
