"""Designs and responses: simulated, bundled, adversarial and downloaded."""
