"""What applies beside a skill's own work: escalation rules, red lines and offered tools."""
