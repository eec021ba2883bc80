"""The machine: home folder, secrets, logs, sockets."""
