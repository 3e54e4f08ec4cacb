# Nothing here is judged, so a fix that works at the first try costs one model call.
description: Make the failing tests pass by mending their cause. Do not special-case the tests' inputs or weaken a test.
edit: ["**"]
