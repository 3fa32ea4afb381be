"""The structured-prediction model of Sonderegger & Keshet (2012), JASA 132(6), section III."""
