repos:
  - repo: local
    hooks:
      - id: skillsift
        name: skillsift
        entry: skillsift check --changed
        language: system
        always_run: true
        require_serial: true
