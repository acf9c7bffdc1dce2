# A Neo4j for a team to share: the version that Backstory runs by itself, with the same care taken.
#
#   export BACKSTORY_NEO4J_PASSWORD=$(openssl rand -hex 16)   # keep it: only the first start sets it
#   docker compose up --wait
#   export BACKSTORY_NEO4J_URI=bolt://localhost:7687
name: backstory

services:
  neo4j:
    image: neo4j:2026.10.2-community
    restart: unless-stopped
    stop_grace_period: 1m
    user: "7474:7474" # the image's own neo4j user, who needs no capabilities
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports: # loopback only: others come in through SSH or a proxy that adds TLS
      - 127.0.0.1:${BACKSTORY_BOLT_PORT:-7687}:7687
      - 127.0.0.1:${BACKSTORY_HTTP_PORT:-7474}:7474
    volumes:
      - data:/data
      - logs:/logs
    environment:
      NEO4J_AUTH: neo4j/${BACKSTORY_NEO4J_PASSWORD:?choose a password of 8 characters or more, with no slash}

      # Nothing is reported or broadcast.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_client_allow__telemetry: "false"

      # A query can read no file and no address, and Browser can call no other site.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_server_http__enabled__modules: BROWSER
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://localhost:${BACKSTORY_BOLT_PORT:-7687}

      NEO4J_server_bolt_advertised__address: localhost:${BACKSTORY_BOLT_PORT:-7687}
      NEO4J_db_query_default__language: CYPHER_25
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_memory_heap_max__size: ${BACKSTORY_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${BACKSTORY_PAGE_CACHE:-1g}
    healthcheck: # HTTP opens after Bolt, and asking it needs no password
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 5s
      timeout: 5s
      retries: 6
      start_period: 2m

volumes:
  data:
  logs:
