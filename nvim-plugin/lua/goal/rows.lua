-- The server's answers as lines of a panel.
local M = {}

local marks = { met = { "✓", "GoalMet" }, unmet = { "✗", "GoalUnmet" }, unknown = { "?", "GoalUnmet" } }
local outcomes = { met = "GoalMet", running = "GoalActive" }

---@param n integer
---@param noun string
---@return string
local function count(n, noun)
  return ("%d %s%s"):format(n, noun, n == 1 and "" or "s")
end

---@param criterion { kind: string, text: string }
---@param verdict? goal.Verdict
---@return goal.Row
local function criterion_row(criterion, verdict)
  local mark = verdict and marks[verdict.verdict] or { "·", "GoalDim" }
  local reason = verdict and verdict.reason or "not evaluated"
  if verdict and verdict.blind then
    reason = reason .. " (blind: it also passes on a broken file)"
  end
  if verdict and verdict.stale then
    reason = reason .. " (stale)"
  end
  local kind = criterion.kind == "judge" and "" or criterion.kind .. " "
  return {
    { "  " .. mark[1] .. " ", mark[2] },
    { kind, "GoalActive" },
    { criterion.text },
    { "  " .. reason, "GoalDim" },
  }
end

---@param source integer
---@param report goal.Report
---@param stage? string
---@return goal.Row[]
function M.run(source, report, stage)
  local usage = report.usage
  local spent = ("  %s · %s · %.1fs"):format(
    count(usage.calls, "call"),
    count(usage.prompt_tokens + usage.completion_tokens, "token"),
    report.duration_ms / 1000
  )
  local live = report.outcome == "running"
  ---@type goal.Row[]
  local rows = {
    {
      { ("Run %d "):format(report.run), "GoalTitle" },
      { report.outcome, outcomes[report.outcome] or "GoalUnmet" },
      { live and "  " .. (stage or "") or spent, "GoalDim" },
      open = function()
        require("goal.report").open(source, report.run)
      end,
    },
  }
  for _, iteration in ipairs(report.iterations) do
    rows[#rows + 1] = {
      {
        ("  %d %-10s"):format(iteration.n, iteration.decision),
        iteration.decision == "kept" and "GoalMet" or "GoalUnmet",
      },
      { iteration.reason },
      { iteration.flags[1] and "  " .. table.concat(iteration.flags, "; ") or "", "GoalUnmet" },
      open = function()
        require("goal.preview").open(source, { run = report.run, iteration = iteration.n })
      end,
    }
  end
  if not live then
    rows[#rows + 1] = { { "  " .. (report.outcome == "met" and report.basis or report.reason), "GoalDim" } }
  end
  for _, warning in ipairs(report.warnings) do
    rows[#rows + 1] = { { "  ! " .. warning, "GoalUnmet" } }
  end
  return rows
end

---@param source integer
---@param status goal.Status
---@return goal.Row[]
function M.status(source, status)
  local rows, verdicts = {}, {}
  for _, verdict in ipairs(status.verdicts) do
    verdicts[verdict.id] = verdict
  end
  if #status.objectives == 0 then
    rows[1] = { { status.file .. " has no objective." }, { "  :Goal set", "GoalDim" } }
  end
  for _, objective in ipairs(status.objectives) do
    local about = objective.name == "personal" and objective.status .. " · " .. status.file or objective.why
    rows[#rows + 1] = { { objective.name, "GoalTitle" }, { "  " .. about, "GoalDim" } }
    for _, criterion in ipairs(objective.criteria) do
      rows[#rows + 1] = criterion_row(criterion, verdicts[criterion.id])
    end
  end
  for _, mistake in ipairs(status.mistakes) do
    rows[#rows + 1] = { { "Mistake ", "GoalUnmet" }, { mistake } }
  end
  for _, note in ipairs(status.notes) do
    rows[#rows + 1] = { { "Note ", "GoalTitle" }, { note } }
  end
  if #status.unapproved > 0 then
    rows[#rows + 1] = {
      { count(#status.unapproved, "command") .. " not approved", "GoalUnmet" },
      { "  :Goal trust", "GoalDim" },
      open = function()
        require("goal.trust").ask(source, status.unapproved)
      end,
    }
  end
  if status.offer then
    rows[#rows + 1] = {
      { "On offer ", "GoalActive" },
      { ("run %d, iteration %d"):format(status.offer.run, status.offer.iteration) },
      { "  :Goal preview", "GoalDim" },
      open = function()
        require("goal.preview").open(source)
      end,
    }
  end
  return rows
end

return M
