"""The container's health check: fails unless the service answers GET /healthz."""

import http.client
import os
import ssl
import sys

port = int(os.environ.get("GAZED_PORT") or 8420)
if os.environ.get("GAZED_SSL_CERTFILE"):
    # The certificate names the station, not loopback, and nothing secret is sent.
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=5, context=context)
else:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
try:
    connection.request("GET", "/healthz")
    status = connection.getresponse().status
except OSError as error:
    sys.exit(f"gazed does not answer on port {port}: {error}")
if status != 200:
    sys.exit(f"gazed answers with status {status}")
