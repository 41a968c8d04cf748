"""The explorers of linear regression."""
