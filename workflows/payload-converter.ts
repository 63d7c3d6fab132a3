import { defaultPayloadConverter, type Payload, type PayloadConverter } from '@temporalio/common';

/**
 * The SDK decodes a signal before any handler sees it, and a payload that is not JSON would fail every
 * workflow task from then on. Here it reads as null, which the ticket refuses like any malformed event.
 */
export const payloadConverter: PayloadConverter = {
  toPayload: (value) => defaultPayloadConverter.toPayload(value),
  fromPayload<T>(payload: Payload): T {
    try {
      return defaultPayloadConverter.fromPayload(payload);
    } catch {
      return defaultPayloadConverter.fromPayload(defaultPayloadConverter.toPayload(null));
    }
  },
};
