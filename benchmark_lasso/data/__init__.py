"""Designs and responses: simulated, bundled, adversarial, downloaded, and users' files."""
