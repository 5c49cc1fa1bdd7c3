"""Making the snapshots. Nothing else imports this package."""
