"""Reading, shrinking and converting pictures and recordings."""
