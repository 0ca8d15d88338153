# docker compose up            a camera on Linux
# docker compose up browser    the browser's camera, on any system
# docker compose up demo       a simulated eye
#
# Each prints its link. docs/headless.md has the settings.

x-station: &station
  build: .
  hostname: localhost # for the link in the log
  ports:
    - "127.0.0.1:8420:8420"
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true
  init: true

x-settings: &settings
  GAZED_TOKEN: ${GAZED_TOKEN:-} # left empty, one is made and printed
  GAZED_SCREEN: ${GAZED_SCREEN:-}
  GAZED_SCREEN_MM: ${GAZED_SCREEN_MM:-}
  GAZED_DISTANCE_MM: ${GAZED_DISTANCE_MM:-}

services:
  gazed:
    <<: *station
    environment: *settings
    devices:
      - ${CAMERA:-/dev/video0}:/dev/video0
    group_add:
      - ${CAMERA_GROUP:-44} # stat -c %g /dev/video0
    volumes:
      - data:/data
    restart: unless-stopped

  browser:
    <<: *station
    profiles: [browser]
    command: [serve, --source, push]
    environment: *settings
    volumes:
      - data:/data
    restart: unless-stopped

  demo:
    <<: *station
    profiles: [demo]
    command: [demo]
    environment:
      <<: *settings
      GAZED_DATA_DIR: "" # keeps nothing

volumes:
  data:
