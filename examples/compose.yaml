# Neo4j for the mirror, reachable from this machine only. docs/api.md has the steps.
services:
  neo4j:
    image: neo4j:5.26
    restart: unless-stopped
    ports:
      - 127.0.0.1:7687:7687 # Bolt
      - 127.0.0.1:7474:7474 # Its pages
    environment:
      # It counts only at the first start.
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it to the password that Betimes will use}
      NEO4J_dbms_usage__report_enabled: "false"
      # Its log of transactions holds what has since been erased, so as little as can be is kept.
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_tx__log_rotation_size: 16M
    volumes:
      - neo4j:/data

volumes:
  neo4j:
