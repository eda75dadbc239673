"""What several questions share. No question imports another."""
