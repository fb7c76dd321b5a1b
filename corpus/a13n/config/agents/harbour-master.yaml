schema_version: "1"
kind: agent
id: agent-harbour-master
name: Harbour master
model: model-default
capabilities:
  - capability: skills
    configuration:
      roots:
        - ~/harbour-skills
subagents:
  - markdown: subagent-tide-cheker
