"""The method of Ciobanu et al. (2013), which classifies chunks of text into periods by ten words."""
