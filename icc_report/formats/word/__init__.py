"""The Word format. A .docx file is a zip archive of XML files, called parts, which are written directly as text."""
