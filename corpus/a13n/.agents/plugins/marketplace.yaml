schema_version: "1"
name: Harbour office
plugins:
  - path: ./plugins/harbour/
