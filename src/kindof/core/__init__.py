"""What every other package needs: errors, files, arrays and the snapshot format."""
