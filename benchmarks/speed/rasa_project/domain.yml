version: "3.1"
intents: [order_status]
slots:
  order:
    type: text
    mappings:
      - type: from_text
        conditions: [{active_loop: order_form, requested_slot: order}]
  email:
    type: text
    mappings:
      - type: from_text
        conditions: [{active_loop: order_form, requested_slot: email}]
forms:
  order_form:
    required_slots: [order, email]
responses:
  utter_ask_order: [{text: "What is the order number?"}]
  utter_ask_email: [{text: "What is your e-mail address?"}]
  utter_done: [{text: "We will write to {email} on {order}."}]
