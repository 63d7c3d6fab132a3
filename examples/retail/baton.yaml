# A shop whose one agent cancels, changes, returns and exchanges orders. See docs/internals/retail.md.
# Its tools are in baton.plugins.ts, and read db.json or the file in RETAIL_DB.
version: 1

models:
  embeddings: none
  chat:
    baseUrl: ${OPENAI_BASE_URL:-https://api.openai.com/v1}
    apiKey: ${OPENAI_API_KEY:-}
    model: ${OPENAI_MODEL:-gpt-6-luna}
    # OpenAI's current models take tools on this API only without reasoning. See docs/guides/models.md.
    parameters: { reasoning_effort: none }

# Every write asks first. `preview` comes from the shop's own data, never from the model.
tools:
  - id: cancel_pending_order
    confirm: >-
      Shall I cancel order {{ args.order_id }} ({{ preview.items }}) as {{ args.reason }}? {{ preview.money }}.
  - id: modify_pending_order_address
    confirm: Shall I send order {{ args.order_id }} to {{ preview.address }}?
  - id: modify_pending_order_items
    confirm: >-
      Shall I swap {{ preview.items }} in order {{ args.order_id }}? {{ preview.money }}.
      After that, the order can no longer be changed or cancelled.
  - id: return_delivered_order_items
    confirm: >-
      Shall I open a return of {{ preview.items }} from order {{ args.order_id }}? {{ preview.money }}.
      An order has only one return or exchange.
  - id: exchange_delivered_order_items
    confirm: >-
      Shall I exchange {{ preview.items }} from order {{ args.order_id }}? {{ preview.money }}.
      An order has only one return or exchange.
  - id: modify_user_address
    confirm: Shall I change the address of your account to {{ preview.address }}?

agents:
  - id: clerk
    instructions: |-
      You look after the orders of an online shop's customers.
      First find the customer's account, from a mail address or from a name and a postal code.
      Look up orders and products yourself, and ask only for what you cannot find.
      A pending order can be cancelled, sent elsewhere or have items swapped. A delivered one can have one return or one exchange, so collect all its items first.
      A swap or an exchange stays within one product. The customer chooses how a difference is paid or refunded.
      When you know of several changes, call them all in one answer.
      Afterwards, say what was done and what was not. Hand off what your tools cannot do.
    tools:
      - find_user_id_by_email
      - find_user_id_by_name_zip
      - get_user_details
      - get_order_details
      - get_product_details
      - get_item_details
      - calculate
      - cancel_pending_order
      - modify_pending_order_address
      - modify_pending_order_items
      - return_delivered_order_items
      - exchange_delivered_order_items
      - modify_user_address
    # A customer who names no order has the agent go through all of theirs.
    maxSteps: 20
    handoff: { team: orders }
    handoffNotice: A colleague will take this over, and write to you here.
