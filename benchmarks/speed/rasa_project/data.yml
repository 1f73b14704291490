version: "3.1"
nlu:
  - intent: order_status
    examples: |
      - my order
rules:
  - rule: Start the form
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
  - rule: End the form
    condition:
      - active_loop: order_form
    steps:
      - action: order_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: utter_done
