recipe: default.v1
assistant_id: benchmark
language: en
pipeline:
  - name: KeywordIntentClassifier
    case_sensitive: false
policies:
  - name: RulePolicy
