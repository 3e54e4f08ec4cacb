-- The prompts that make the personal objective the team's. The server checks each answer before the next question.
local message = require("goal.message")
local objective = require("goal.objective")
local server = require("goal.server")

local M = {}

---@param buf integer
---@param name string
---@param files? string[]
---@param done fun(plan: goal.SharePlan)
local function dry_run(buf, name, files, done)
  server.execute(buf, "goal.share", { name = name, files = files, dry_run = true }, done)
end

---Asks again, under the reason, with the refused answer ready to edit. An empty answer cancels.
---@param question string
---@param typed string
---@param refusal string
---@param answered fun(text: string)
local function ask(question, typed, refusal, answered)
  local prompt = typed == "" and question or ("%s. %s"):format(message.one_line(refusal):gsub("%.$", ""), question)
  objective.ask({ prompt = prompt, default = typed }, function(text)
    if text ~= "" then
      answered(text)
    end
  end)
end

---@type fun(buf: integer, plan: goal.SharePlan, typed?: string[])
local choose_files

---Asks for globs until they match something, and then shows how much.
---@param buf integer
---@param name string
---@param typed string
---@param refusal string
local function ask_globs(buf, name, typed, refusal)
  ask("Files, as globs from the repository's root: ", typed, refusal, function(text)
    local globs = vim.split(text, "%s+")
    dry_run(buf, name, globs, function(plan)
      if plan.files_error ~= "" then
        return ask_globs(buf, name, text, plan.files_error)
      end
      choose_files(buf, plan, globs)
    end)
  end)
end

function choose_files(buf, plan, typed)
  local choices = {}
  local function add(label, count, files)
    choices[#choices + 1] = { label = ("%s · %s"):format(label, message.count(count, "file")), files = files }
  end
  if typed then
    add(table.concat(typed, " "), plan.count, typed)
  end
  for _, suggestion in ipairs(plan.suggestions) do
    add(("%s (%s)"):format(suggestion.label, suggestion.glob), suggestion.count, { suggestion.glob })
  end
  choices[#choices + 1] = { label = "Other files…" }
  local function label(choice)
    return message.one_line(choice.label)
  end
  local prompt = ("Which files should %s cover?"):format(plan.path)
  vim.ui.select(choices, { prompt = prompt, kind = "goal", format_item = label }, function(choice)
    vim.cmd.redraw()
    if choice and choice.files then
      server.execute(buf, "goal.share", { name = plan.name, files = choice.files })
    elseif choice then
      ask_globs(buf, plan.name, "", "")
    end
  end)
end

---Asks for what is missing or refused, and writes the team objective.
---@param buf integer
---@param name string
---@param files? string[]
function M.prompt(buf, name, files)
  dry_run(buf, name, files, function(plan)
    if name == "" or plan.name_error ~= "" then
      ask("Name for the team objective: ", name, plan.name_error, function(text)
        M.prompt(buf, text, files)
      end)
    elseif not files then
      choose_files(buf, plan)
    elseif plan.files_error ~= "" then
      ask_globs(buf, plan.name, table.concat(files, " "), plan.files_error)
    else
      server.execute(buf, "goal.share", { name = plan.name, files = files })
    end
  end)
end

return M
