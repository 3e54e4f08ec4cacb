---@meta
-- The parts of the server's answers that the plugin reads. docs/protocol.md has them all.

---@class goal.Verdict
---@field id string
---@field verdict "met"|"unmet"|"unknown"|"skipped"
---@field reason string
---@field stale? boolean
---@field blind? boolean

---@class goal.Iteration
---@field n integer
---@field decision "kept"|"discarded"
---@field reason string
---@field flags string[]

---@class goal.Report
---@field run integer
---@field file string
---@field outcome string
---@field reason string
---@field basis string
---@field best integer
---@field iterations goal.Iteration[]
---@field usage { calls: integer, prompt_tokens: integer, completion_tokens: integer }
---@field duration_ms integer
---@field warnings string[]

---@class goal.Objective
---@field name string
---@field status string
---@field why string
---@field criteria { id: string, kind: string, text: string }[]

---A command of a team objective.
---@class goal.Check
---@field dir string
---@field command string

---@class goal.Status
---@field file string
---@field objectives goal.Objective[]
---@field verdicts goal.Verdict[]
---@field notes string[]
---@field mistakes string[]
---@field unapproved goal.Check[]
---@field last_run? goal.Report
---@field offer? { run: integer, iteration: integer }
---@field suggested_command string

---@class goal.Preview
---@field run integer
---@field iteration integer
---@field conflict boolean
---@field text string

---@alias goal.Lines { start: integer, end: integer }

---A piece of text and its highlight group.
---@alias goal.Chunk [string, string?]

---A line of a view, and what <CR> does on it.
---@class goal.Row
---@field [integer] goal.Chunk
---@field open? fun()
