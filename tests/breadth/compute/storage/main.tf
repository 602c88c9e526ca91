variable "edited" {
  default = false
}

provider "aws" {
  default_tags {
    tags = { Stage = var.edited ? "two" : "one" }
  }
  ignore_tags {
    key_prefixes = ["scanner:"]
  }
}

resource "aws_ebs_encryption_by_default" "on" {}

resource "aws_instance" "host" {
  ami           = "ami-0123456789abcdef0"
  instance_type = "t3.micro"
  depends_on    = [aws_ebs_encryption_by_default.on]
}

resource "aws_ebs_volume" "data" {
  availability_zone = aws_instance.host.availability_zone
  size              = var.edited ? 40 : 20
  type              = var.edited ? "gp3" : "gp2"
  iops              = var.edited ? 4000 : null
  throughput        = var.edited ? 200 : null
}

resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdf"
  instance_id = aws_instance.host.id
  volume_id   = aws_ebs_volume.data.id
}

resource "aws_ebs_snapshot" "data" {
  volume_id   = aws_ebs_volume.data.id
  description = "nightly"
}

resource "aws_ebs_volume" "restored" {
  availability_zone = aws_instance.host.availability_zone
  snapshot_id       = aws_ebs_snapshot.data.id
}

resource "aws_ami_from_instance" "golden" {
  name               = "golden"
  description        = var.edited ? "second" : "first"
  source_instance_id = aws_instance.host.id
  deprecation_time   = var.edited ? "2099-01-01T00:00:00Z" : null
  depends_on         = [aws_volume_attachment.data]
}

resource "aws_ami" "built" {
  name                = "built"
  root_device_name    = "/dev/xvda"
  virtualization_type = "hvm"
  ena_support         = true
  imds_support        = "v2.0"
  ebs_block_device {
    device_name = "/dev/xvda"
    snapshot_id = aws_ebs_snapshot.data.id
    volume_size = 50
  }
}

resource "aws_ami_launch_permission" "friend" {
  image_id   = aws_ami.built.id
  account_id = "111122223333"
}

data "aws_ami" "golden" {
  owners = ["self"]
  filter {
    name   = "name"
    values = [aws_ami_from_instance.golden.name]
  }
  depends_on = [aws_ami_from_instance.golden]
}

data "aws_ebs_snapshot" "data" {
  owners       = ["self"]
  snapshot_ids = [aws_ebs_snapshot.data.id]
}

data "aws_ebs_volume" "restored" {
  filter {
    name   = "volume-id"
    values = [aws_ebs_volume.restored.id]
  }
}
