---@meta
-- The parts of the server's answers that the plugin reads. docs/protocol.md has them all.

---@class goal.Verdict
---@field id string
---@field verdict "met"|"unmet"|"unknown"|"skipped"
---@field summary string
---@field detail string
---@field needed boolean False when its objective is met without it.
---@field stale? boolean

---@class goal.Iteration
---@field n integer
---@field decision "kept"|"discarded"
---@field summary string
---@field has_text boolean
---@field flags string[]

---@class goal.Report
---@field run integer
---@field file string
---@field outcome string
---@field title string
---@field detail string
---@field notes? string[]
---@field files goal.FileChange[]
---@field needs? string[] The files outside its scope that the run had to change.
---@field problem? string Why the model could not be used.
---@field iterations goal.Iteration[]
---@field usage { calls: integer, prompt_tokens: integer, completion_tokens: integer }
---@field duration_ms integer

---@class goal.Finished
---@field uri string
---@field applied boolean
---@field message string
---@field next string[]
---@field files { file: string, uri: string, change: string }[] What it applied.
---@field report goal.Report

---@class goal.Objective
---@field name string
---@field title string
---@field state string
---@field why string
---@field criteria { id: string, label: string }[]

---A command of a team objective.
---@class goal.Check
---@field dir string
---@field command string
---@field objective string
---@field source string The objective's file.

---@class goal.Approvals
---@field repository string
---@field commands goal.Check[]

---A mistake in an objective file.
---@class goal.Mistake
---@field path string
---@field uri string
---@field line integer
---@field message string

---What sharing would write.
---@class goal.SharePlan
---@field name string
---@field path string
---@field count integer
---@field name_error string
---@field files_error string
---@field suggestions { glob: string, label: string, count: integer }[]

---@class goal.Status
---@field file string
---@field objectives goal.Objective[]
---@field verdicts goal.Verdict[]
---@field notes string[]
---@field broken goal.Mistake[]
---@field tally string
---@field can_run boolean
---@field unapproved goal.Check[]
---@field last_run? goal.Report
---@field offer? { run: integer, iteration: integer }
---@field suggested_command string

---@class goal.Preview
---@field run integer
---@field iteration integer
---@field conflict boolean
---@field text string
---@field files? goal.FileDiff[]

---@class goal.FileChange
---@field file string
---@field change "added"|"modified"|"deleted"

---@class goal.FileDiff: goal.FileChange
---@field uri string
---@field before string
---@field after string
---@field conflict boolean

---@class goal.Delivered
---@field uri string
---@field run integer
---@field applied boolean
---@field files { file: string, uri: string, change: string }[]
---@field message string For a file's delivery, it is "applied" unless there is a warning.

---@class goal.ProjectStatus
---@field objectives { name: string }[]
---@field broken goal.Mistake[]
---@field checking boolean
---@field batch? table
---@field offer? { run: integer }

---@class goal.Finding
---@field uri? string
---@field line integer
---@field id string
---@field message string
---@field stale boolean

---@class goal.ProjectChecked
---@field message string
---@field warnings? string[]
---@field findings goal.Finding[]
---@field error? string
---@field stopped? boolean

---@class goal.ProjectFixed
---@field run integer
---@field message string
---@field offered boolean
---@field next string[]
---@field error? string
---@field report { summary: { left: integer } }

---A batch's result, or the files that are kept of it.
---@alias goal.Batch { run: integer, files: string[]? }

---@alias goal.Lines { start: integer, end: integer }

---A piece of text and its highlight group.
---@alias goal.Chunk [string, string?]

---A line of a view, and what <CR> does on it.
---@class goal.Row
---@field [integer] goal.Chunk
---@field open? fun()
