local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

---Returns the message of a run that fails for that reason.
local function failure(project, problem)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", project.check)
  local finished = editor:event("GoalFinished")
  expect.equal(finished.report.problem, problem)
  return editor:notice(finished.message:sub(1, 20)), editor
end

tests["a revoked key leads to :Goal model"] = function(project)
  project.env.OPENAI_API_KEY, project.model.refusal = "revoked", "401 Unauthorized"
  local notice, editor = failure(project, "bad_key")
  expect.contains(notice, ":Goal model")
  editor:command("Goal status")
  editor:shows("status", ":Goal model")
  editor:command("help goal-model")
  expect.contains(editor:lua("return vim.fn.getline('.')"), "*goal-model*")
end

tests["a server that is down says what to do"] = function(project)
  project.model.listener:close()
  local notice = failure(project, "unreachable")
  expect.contains(notice, project.model.address)
  expect.contains(notice, ":Goal resume")
end

tests["HTTP 503 can be retried"] = function(project)
  project.model.refusal = "503 Service Unavailable"
  local notice, editor = failure(project, "unavailable")
  expect.contains(notice, ":Goal resume")
  project.model.refusal = nil
  editor:command("Goal resume")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
end

return tests
