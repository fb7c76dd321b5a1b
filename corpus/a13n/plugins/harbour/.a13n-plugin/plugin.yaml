schema_version: "1"
kind: content_plugin
id: plugin-harbour
name: Harbour
version: 1.2
description: Plans berths and checks tides.
skills: ./skills
subagents: ./subagents
