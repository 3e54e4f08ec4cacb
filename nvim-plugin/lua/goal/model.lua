-- :Goal model, which chooses a coding agent or a model, tries it, and saves it for later sessions.
local client = require("goal.client")
local config = require("goal.config")
local doctor = require("goal.doctor")
local message = require("goal.message")
local ask = require("goal.objective").ask

local M = {}

---@class goal.Provider
---@field title string
---@field address? string The user types it when there is none.
---@field key? string The usual variable of its key. A local server has none.

---@type goal.Provider[]
local providers = {
  { title = "OpenAI", address = "https://api.openai.com/v1", key = "OPENAI_API_KEY" },
  { title = "Anthropic", address = "https://api.anthropic.com/v1", key = "ANTHROPIC_API_KEY" },
  { title = "Gemini", address = "https://generativelanguage.googleapis.com/v1beta/openai", key = "GEMINI_API_KEY" },
  { title = "OpenRouter", address = "https://openrouter.ai/api/v1", key = "OPENROUTER_API_KEY" },
  { title = "Ollama", address = "http://localhost:11434/v1" },
  { title = "LM Studio", address = "http://localhost:1234/v1" },
  { title = "llama-server", address = "http://localhost:8080/v1" },
  { title = "Another OpenAI-compatible server…" },
}

---@alias goal.Option { label: string, take: fun() }

---@param prompt string
---@param options goal.Option[]
local function offer(prompt, options)
  local function label(option)
    return option.label
  end
  vim.ui.select(options, { prompt = prompt, kind = "goal", format_item = label }, function(option)
    vim.cmd.redraw()
    if option then
      option.take()
    end
  end)
end

---Restarts the server once that would stop no run.
local function restart_when_idle()
  local function restart()
    if require("goal.standing").any_running() then
      return false
    end
    client.restart()
    return true
  end
  local group = vim.api.nvim_create_augroup("goal.model", {})
  if not restart() then
    local endings = { "GoalFinished", "GoalProjectFixed" }
    vim.api.nvim_create_autocmd("User", { group = group, pattern = endings, callback = restart })
  end
end

---@param choice table<string, string>
---@param news string
local function save(choice, news)
  config.save_choice(choice)
  local later = require("goal.standing").any_running() and " It takes effect when the run ends." or ""
  restart_when_idle()
  message.say(news .. later)
end

---Asks the choice for one word, and saves it if it answers.
---@param name string
---@param choice table<string, string>
local function try(name, choice)
  ---@param result vim.SystemCompleted
  local function conclude(result)
    local found = doctor.checks(result)[1]
    if found.status ~= "fail" then
      return save(choice, name .. " answered, and the next run uses it.")
    end
    offer(message.one_line(found.mend == "" and found.detail or found.detail .. ": " .. found.mend), {
      {
        label = "Try again",
        take = function()
          try(name, choice)
        end,
      },
      { label = "Choose another", take = M.set_up },
      {
        label = "Save anyway",
        take = function()
          save(choice, ("Saved %s."):format(name))
        end,
      },
    })
  end
  message.say(("Asking %s for one word…"):format(name))
  local check = choice.agent and "agent" or "model"
  local command = doctor.command(assert(config.binary()), config.settings(choice), "--only", check)
  -- The doctor hides its working folder from an agent, so that must not be home, where the login is.
  vim.system(command, { text = true, cwd = vim.fs.dirname(vim.fn.tempname()) }, vim.schedule_wrap(conclude))
end

---Asks for the name of the key's variable. Neovim has no safe place for a key, so the key itself is never taken.
---@param provider goal.Provider
---@param done fun(variable: string?)
local function ask_key(provider, done)
  if provider.address and not provider.key then
    return done(nil)
  end
  -- With no variable named, the server falls back on OPENAI_API_KEY, which must not reach another provider unasked.
  local if_empty = vim.env.OPENAI_API_KEY and " (empty for OPENAI_API_KEY)" or " (empty for none)"
  local prompt = ("Variable that holds the key%s: "):format(provider.key and "" or if_empty)
  ask({ prompt = prompt, default = provider.key, completion = "environment" }, function(variable)
    if variable == "" and not provider.key then
      done(nil)
    elseif variable:match("^[%a_][%w_]*$") and vim.env[variable] then
      done(variable)
    else
      message.refuse("no variable of that name is set: export the key before you start Neovim (:help goal-model)")
    end
  end)
end

---@param provider goal.Provider
local function ask_endpoint(provider)
  local function at(address)
    if not address:match("^https?://[%w[]%S*$") then
      return message.refuse("an address starts with http:// or https://")
    end
    ask_key(provider, function(variable)
      ask({ prompt = "Model: " }, function(model)
        if model == "" then
          return message.refuse("nothing was saved, since the model has no name")
        end
        try(model, { base_url = address, api_key_env = variable, model = model })
      end)
    end)
  end
  if provider.address then
    return at(provider.address)
  end
  ask({ prompt = "The API's address: ", default = (config.settings() or {}).base_url }, at)
end

---@param agents { name: string, title: string }[]
local function choose(agents)
  local options = {}
  local function add(title, about, take)
    options[#options + 1] = { label = vim.trim(("%-13s %s"):format(title, about or "")), take = take }
  end
  for _, agent in ipairs(agents) do
    add(agent.title, "installed agent; uses its own login", function()
      try(agent.title, { agent = agent.name })
    end)
  end
  for _, provider in ipairs(providers) do
    add(provider.title, provider.address, function()
      ask_endpoint(provider)
    end)
  end
  if next(config.choice() or {}) then
    add("Forget the choice that was made here", nil, function()
      save({}, "Your own settings choose the model again.")
    end)
  end
  offer("Set up model (the files that you work on are sent to it):", options)
end

function M.set_up()
  if client.failure and not config.mistake() and config.binary() then
    return choose({}) -- The server refused its settings, which another choice may mend.
  end
  client.with_any(function(server)
    server:request("workspace/executeCommand", { command = "goal.agents" }, function(err, agents)
      choose(not err and agents or {})
    end)
  end)
end

return M
