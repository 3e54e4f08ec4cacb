local expect = require("support.expect")

local tests = {}

---Starts the manual's build step as lazy.nvim does, in a clone whose `make build` has this recipe.
local function start(project, recipe)
  local step = project.read_file(project.clone .. "/docs/editors.md"):match('build = "(.-%.lua)"')
  project:write("Makefile", "build:\n\t@" .. recipe .. "\n")
  return coroutine.create(assert(loadfile(project:write(step, project.read_file(project.clone .. "/" .. step)))))
end

---Returns the build's error, or false.
local function finish(build)
  local succeeded, failure
  expect.eventually("the build", function()
    succeeded, failure = coroutine.resume(build)
    return coroutine.status(build) == "dead"
  end)
  return not succeeded and failure
end

tests["it yields until make has ended"] = function(project)
  local build = start(project, "mkfifo gate && cat gate > built")
  expect.contains(select(2, coroutine.resume(build)), "several minutes")
  expect.eventually("make", function()
    assert(coroutine.resume(build))
    return vim.uv.fs_stat(project.root .. "/gate")
  end)
  project:write("gate", "binary")
  expect.equal(finish(build), false)
  expect.equal(project:read("built"), "binary")
end

tests["a failure shows what make said"] = function(project)
  expect.contains(finish(start(project, "echo missing from PATH: go >&2; false")), "missing from PATH: go")
end

return tests
