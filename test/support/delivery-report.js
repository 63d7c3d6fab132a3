export const REPORT_TYPE = 'multipart/report; report-type=delivery-status; boundary=part';

/** The body of a delivery status notification. `returned` holds the headers of the mail that it is about. */
export function deliveryReport(action, recipient, returned = '', returnedAs = 'text/rfc822-headers') {
  const status = `Reporting-MTA: dns; mail.example\r\n\r\nFinal-Recipient: rfc822;\r\n ${recipient}\r\nAction: ${action}`;
  const parts = [
    ['text/plain', 'Here is news of your mail.'],
    ['message/delivery-status', status],
    ...(returned ? [[returnedAs, `${returned}\r\n`]] : []),
  ];
  return `${parts.map(([type, text]) => `--part\r\nContent-Type: ${type}\r\n\r\n${text}\r\n`).join('')}--part--`;
}
