schema_version: "1"
subagents:
  include: [explorer]
