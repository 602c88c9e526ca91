variable "endpoint" {
  description = "Where driftrig listens, such as http://127.0.0.1:4566"
  type        = string
}

provider "aws" {
  region                  = "us-east-1"
  access_key              = "test"
  secret_key              = "test"
  skip_metadata_api_check = true

  # A service that is missing here is called at real AWS.
  endpoints {
    cloudtrail = var.endpoint
    ec2        = var.endpoint
    iam        = var.endpoint
    ssm        = var.endpoint
    sts        = var.endpoint
  }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}
