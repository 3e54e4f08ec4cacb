-- The server's answers as lines of a panel.
local message = require("goal.message")

local M = {}

local marks = { met = { "✓", "GoalMet" }, unmet = { "✗", "GoalUnmet" }, unknown = { "?", "GoalUnmet" } }
local outcomes = { met = "GoalMet", running = "GoalActive" }

---@param criterion { label: string }
---@param verdict? goal.Verdict
---@return goal.Row
local function criterion_row(criterion, verdict)
  local mark = verdict and (verdict.needed or verdict.verdict == "met") and marks[verdict.verdict]
    or { "·", "GoalDim" }
  local summary = verdict and verdict.summary .. (verdict.stale and " (stale)" or "") or "not checked yet"
  local detail = verdict and verdict.verdict ~= "met" and verdict.detail ~= verdict.summary and verdict.detail or ""
  return {
    { "  " .. mark[1] .. " ", mark[2] },
    { criterion.label },
    { vim.endswith(criterion.label, " " .. summary) and "" or "  " .. summary, mark[2] },
    { detail ~= "" and "  " .. detail or "", "GoalDim" },
  }
end

---@param source integer
---@param run integer
---@param iteration goal.Iteration
---@return goal.Row
local function attempt_row(source, run, iteration)
  local function preview()
    require("goal.preview").open(source, { run = run, iteration = iteration.n })
  end
  return {
    {
      ("  Attempt %d %-10s"):format(iteration.n, iteration.decision),
      not iteration.has_text and "GoalDim" or iteration.decision == "kept" and "GoalMet" or "GoalUnmet",
    },
    { iteration.summary },
    { iteration.flags[1] and "  " .. table.concat(iteration.flags, "; ") or "", "GoalUnmet" },
    open = iteration.has_text and preview or nil,
  }
end

---@param source integer
---@param report goal.Report
---@param stage? string
---@return goal.Row[]
function M.run(source, report, stage)
  local usage = report.usage
  local spent = ("  %s · %s · %s"):format(
    message.count(usage.calls, "model call"),
    message.count(usage.prompt_tokens + usage.completion_tokens, "token"),
    message.duration(report.duration_ms)
  )
  local live = report.outcome == "running"
  ---@type goal.Row[]
  local rows = {
    {
      { ("Run %d "):format(report.run), "GoalTitle" },
      { report.title, outcomes[report.outcome] or "GoalUnmet" },
      { live and "  " .. (stage or "") or spent, "GoalDim" },
      open = function()
        require("goal.report").open(source, report.run)
      end,
    },
  }
  for _, iteration in ipairs(report.iterations) do
    rows[#rows + 1] = attempt_row(source, report.run, iteration)
  end
  if not live and report.detail ~= "" then
    rows[#rows + 1] = { { "  " .. report.detail, "GoalDim" }, { report.problem and "  :Goal model" or "" } }
  end
  for _, note in ipairs(report.notes or {}) do
    rows[#rows + 1] = { { "  " .. note, "GoalDim" } }
  end
  return rows
end

---@param source integer
---@param mistake goal.Mistake
---@return goal.Row
local function broken_row(source, mistake)
  return {
    { ("%s is broken "):format(mistake.path), "GoalUnmet" },
    { mistake.message },
    { "  <CR> opens it", "GoalDim" },
    open = function()
      require("goal.actions").open_file(source, { uri = mistake.uri, line = mistake.line })
    end,
  }
end

---What awaits the user, each with the command that deals with it.
---@param source integer
---@param status goal.Status
---@return goal.Row[]
local function next_steps(source, status)
  local rows = {}
  local function add(text, group, subcommand)
    local function open()
      vim.api.nvim_buf_call(source, function()
        vim.cmd.Goal(subcommand)
      end)
    end
    rows[#rows + 1] = { { text, group }, { "  :Goal " .. subcommand, "GoalDim" }, open = open }
  end
  local last = status.last_run
  if #status.unapproved > 0 then
    add("Needs your approval: " .. message.count(#status.unapproved, "command"), "GoalUnmet", "approve")
  end
  if status.offer then
    add(
      ("Ready to review: run %d, attempt %d"):format(status.offer.run, status.offer.iteration),
      "GoalActive",
      "preview"
    )
  end
  if last and last.needs and last.needs[1] then
    add("Let it change " .. table.concat(last.needs, ", "), "GoalActive", "widen")
  end
  if last and last.outcome ~= "met" and last.outcome ~= "running" and #status.objectives > 0 then
    add(("Go on from run %d"):format(last.run), "GoalActive", "resume")
  elseif status.can_run and not status.offer then
    add("Fix with model", "GoalActive", "run")
  end
  return rows
end

---@param source integer
---@param status goal.Status
---@return goal.Row[]
function M.status(source, status)
  local rows, verdicts = {}, {}
  local running = status.last_run and status.last_run.outcome == "running"
  for _, verdict in ipairs(status.verdicts) do
    verdicts[verdict.id] = verdict
  end
  for _, mistake in ipairs(status.broken) do
    rows[#rows + 1] = broken_row(source, mistake)
  end
  if #status.objectives + #status.broken == 0 then
    rows[1] = { { status.file .. " has no objective." }, { "  :Goal set", "GoalDim" } }
  end
  for _, objective in ipairs(status.objectives) do
    local about = objective.name == "personal" and status.file or objective.why
    local state = running and objective.name == "personal" and "" or objective.state .. " · "
    rows[#rows + 1] = { { objective.title, "GoalTitle" }, { "  " .. state .. about, "GoalDim" } }
    for _, criterion in ipairs(objective.criteria) do
      rows[#rows + 1] = criterion_row(criterion, verdicts[criterion.id])
    end
  end
  for _, note in ipairs(status.notes) do
    rows[#rows + 1] = { { "Note ", "GoalTitle" }, { note } }
  end
  return vim.list_extend(rows, next_steps(source, status))
end

return M
