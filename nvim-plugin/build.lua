-- lazy.nvim's build step. It kills a shell command after two minutes, which a first build can exceed, but sets no limit
-- on a Lua file. It runs this one in a coroutine, and shows what is yielded.
local clone = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
local pause_ms = 10

---@type vim.SystemCompleted?
local result
local make = vim.system({ "make", "build" }, { cwd = clone, text = true }, function(completed)
  result = completed
end)

local answer = coroutine.yield("Building goal-lsp. The first build can take several minutes.")
while not result do
  if answer == "abort" then
    make:kill("sigterm")
    error("the build was stopped: :Lazy build goal-lsp starts it again", 0)
  end
  vim.uv.sleep(pause_ms) -- lazy.nvim resumes at once, which would take a core from the compiler.
  answer = coroutine.yield()
end
if result.code ~= 0 or result.signal ~= 0 then
  error(("`make build` failed in %s:\n%s"):format(clone, result.stderr), 0)
end
