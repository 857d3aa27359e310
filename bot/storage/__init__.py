"""The database. No other package imports SQLAlchemy."""
