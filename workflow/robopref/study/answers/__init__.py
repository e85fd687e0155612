"""What people answered: responses/ and questionnaires/, in every layout that is read."""
