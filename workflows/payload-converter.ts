import { defaultPayloadConverter, type Payload, type PayloadConverter } from '@temporalio/common';
import { MAX_DEPTH, prune } from '../domain/model/json.ts';

/**
 * The SDK decodes a signal before any handler sees it, and a payload that is not JSON would fail every
 * workflow task from then on. Here it reads as null, which the ticket refuses like any malformed event.
 */
export const payloadConverter: PayloadConverter = {
  toPayload: (value) => defaultPayloadConverter.toPayload(value),
  fromPayload<T>(payload: Payload): T {
    try {
      const value = defaultPayloadConverter.fromPayload<T>(payload);
      // One nested thousands deep could not be passed to an activity. What is left is still too deep to be taken.
      prune(value, 2 * MAX_DEPTH);
      return value;
    } catch {
      return defaultPayloadConverter.fromPayload(defaultPayloadConverter.toPayload(null));
    }
  },
};
