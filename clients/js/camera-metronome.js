/** A worker that beats at the interval that it is sent. A hidden tab's own timers are slowed to one a second. */

onmessage = ({ data: interval_ms }) => setInterval(() => postMessage(null), interval_ms);
